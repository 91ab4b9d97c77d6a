#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "experiments/report/report.hpp"
#include "metrics/metrics.hpp"
#include "support/text.hpp"

namespace Accept::experiments {
namespace {

constexpr double kPlotWidth = 450, kPlotHeight = 340;
constexpr double kLeft = 48, kRight = kPlotWidth - 14, kTop = 28, kBottom = kPlotHeight - 40;
constexpr double kLetterWidth = 6.2, kLetterHeight = 12;

// From 0 to a round number.
class Axis {
 public:
  Axis(double most, double start, double end) : start_(start), end_(end) {
    const double magnitude = std::pow(10, std::floor(std::log10(most / 6)));
    for (const double factor : {10, 5, 2, 1}) {
      if (factor * magnitude * 6 >= most) step_ = factor * magnitude;
    }
    steps_ = static_cast<int>(std::clamp(std::ceil(most / step_), 1.0, 7.0));
  }

  double most() const { return step_ * steps_; }
  int steps() const { return steps_; }
  double tick(int index) const { return step_ * index; }
  double operator()(double value) const {
    return start_ + std::clamp(value / most(), 0.0, 1.0) * (end_ - start_);
  }

 private:
  double start_, end_, step_ = 1;
  int steps_;
};

struct Point {
  const Series* series;
  Estimate error, speedup;
};

std::string svg_line(std::string_view kind, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", kind, x1, y1,
                     x2, y2);
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view words) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     html_escaped(words));
}

// Verdicts differ in shape as well as in colour.
std::string svg_mark(Verdict verdict, double x, double y) {
  if (verdict == Verdict::kBad)
    return fmt::format(R"(<path class="mark" d="M{:.1f} {:.1f}m-4-4l8 8m0-8l-8 8"/>)", x, y);
  if (verdict == Verdict::kPrecise)
    return fmt::format(R"(<path class="mark" d="M{:.1f} {:.1f}m-3-3h6v6h-6z"/>)", x, y);
  return fmt::format(R"(<circle class="mark" cx="{:.1f}" cy="{:.1f}" r="4"/>)", x, y);
}

class Plot {
 public:
  Plot(std::vector<Point> points, double most_error, double most_speedup)
      : points_(std::move(points)), x_(most_error, kLeft, kRight), y_(most_speedup, kBottom, kTop) {}

  std::string render(double max_error) {
    std::string svg = frame();
    if (max_error <= x_.most()) {
      svg += svg_line("limit", x_(max_error), kTop, x_(max_error), kBottom);
      svg += fmt::format("<g class=\"bad\">{}</g>", svg_text(x_(max_error) - 4, kBottom - 5, "end", "limit"));
    }
    svg += curves();
    for (const Point& point : points_)
      taken_.push_back({x_(point.error.value) - 5, y_(point.speedup.value) - 5, 10, 10});
    std::ranges::stable_sort(points_, {}, [](const Point& point) { return point.series->verdict; });
    for (const Point& point : points_) svg += draw(point);
    return fmt::format(
        "<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"Speed-up against error\">\n{}</svg>\n",
        kPlotWidth, kPlotHeight, svg);
  }

 private:
  struct Box {
    double x, y, width, height;

    bool overlaps(const Box& other) const {
      return x < other.x + other.width && other.x < x + width && y < other.y + other.height &&
             other.y < y + height;
    }
  };

  std::string frame() const {
    const bool is_fraction = format_error(points_.front().series->metric, 0).ends_with('%');
    std::string svg;
    for (int i = 0; i <= x_.steps(); ++i) {
      const double error = x_.tick(i);
      svg += svg_line("grid", x_(error), kTop, x_(error), kBottom);
      svg += svg_text(x_(error), kBottom + 16, "middle",
                      is_fraction ? fmt::format("{:g}%", 100 * error) : fmt::format("{:g}", error));
    }
    for (int i = 0; i <= y_.steps(); ++i) {
      const double speedup = y_.tick(i);
      svg += svg_line("grid", kLeft, y_(speedup), kRight, y_(speedup));
      svg += svg_text(kLeft - 8, y_(speedup) + 4, "end", fmt::format("{:g}x", speedup));
    }
    svg += svg_text((kLeft + kRight) / 2, kPlotHeight - 6, "middle", "Error") +
           svg_text(2, 14, "start", "Speed-up");
    double x = kLeft + 130;
    for (const Verdict verdict : {Verdict::kOptimal, Verdict::kDominated, Verdict::kBad}) {
      const std::string_view words = verdict == Verdict::kOptimal ? "Pareto front" : name_of(verdict);
      svg += fmt::format("<g class=\"{}\">{}{}</g>", name_of(verdict), svg_mark(verdict, x, 10),
                         svg_text(x + 9, 14, "start", words));
      x += 28 + kLetterWidth * static_cast<double>(words.size());
    }
    return svg + '\n';
  }

  // Each sweep in the order of its values, and the front as steps: the best speed-up within each error.
  std::string curves() const {
    std::map<std::string, std::string> sweeps;
    std::map<double, double> front;
    for (const auto& [series, error, speedup] : points_) {
      if (!series->sweep.empty())
        sweeps[series->sweep] += fmt::format("{:.1f},{:.1f} ", x_(error.value), y_(speedup.value));
      if (series->verdict == Verdict::kOptimal) front[error.value] = speedup.value;
    }
    std::string svg, steps;
    for (const auto& [_, places] : sweeps)
      svg += fmt::format("<polyline class=\"sweep\" points=\"{}\"/>\n", places);
    for (const auto& [error, speedup] : front) steps += fmt::format("H{:.1f}V{:.1f}", x_(error), y_(speedup));
    return svg + fmt::format("<path class=\"front\" d=\"M{:.1f} {:.1f}{}\"/>\n", x_(0), y_(1), steps);
  }

  // A point whose label finds no room keeps its tooltip.
  std::string label(double x, double y, const std::string& words) {
    const double width = kLetterWidth * static_cast<double>(words.size());
    for (const auto& [left, top] :
         {std::pair(x + 7, y + 1), {x - 7 - width, y - 14}, {x + 7, y - 14}, {x - 7 - width, y + 1}}) {
      const Box box{left, top, width, kLetterHeight};
      if (left < kLeft || left + width > kPlotWidth ||
          std::ranges::any_of(taken_, [&](const Box& other) { return box.overlaps(other); })) {
        continue;
      }
      taken_.push_back(box);
      return left > x ? svg_text(left, top + 10, "start", words)
                      : svg_text(left + width, top + 10, "end", words);
    }
    return "";
  }

  std::string draw(const Point& point) {
    const auto& [series, error, speedup] = point;
    const double x = x_(error.value), y = y_(speedup.value);
    std::string svg = fmt::format("<title>{}</title>", html_escaped(series->name));
    if (error.high > error.low) svg += svg_line("interval", x_(error.low.value_or(0)), y, x_(*error.high), y);
    if (speedup.high > speedup.low)
      svg += svg_line("interval", x, y_(speedup.low.value_or(0)), x, y_(*speedup.high));
    const std::size_t prefix =
        series->name.starts_with(series->benchmark + '.') ? series->benchmark.size() + 1 : 0;
    svg += svg_mark(series->verdict, x, y) +
           label(x, y, series->is_variant() ? series->name.substr(prefix) : "precise");
    return fmt::format("<g class=\"point {}\">{}</g>\n", name_of(series->verdict), svg);
  }

  std::vector<Point> points_;
  const Axis x_, y_;
  std::vector<Box> taken_;
};

}  // namespace

std::string render_plot(std::span<const Series> all) {
  const double max_error = all.front().max_error.value_or(INFINITY);
  std::vector<Point> points{{&all.front(), {0}, {1}}};
  double most_error = 0, most_speedup = 1;
  for (const Series& series : all) {
    const Estimate error = series.error.value_or(Estimate{});
    // One wild error would squeeze all the rest against the axis.
    const bool is_unscored = !series.error && (!series.metric.empty() || series.output_differs == true);
    if (!series.speedup || is_unscored || error.value > 4 * std::max(series.max_error.value_or(0), max_error))
      continue;
    points.push_back({&series, error, *series.speedup});
    most_error = std::max(most_error, error.value);
    most_speedup = std::max(most_speedup, series.speedup->value);
  }
  if (points.size() == 1) return "";
  return Plot(points, most_error > 0 ? most_error * 1.08 : 0.01, most_speedup * 1.08).render(max_error);
}

}  // namespace Accept::experiments
