#include "lab/wemo_switch.hpp"

#include <httplib.h>

#include <pugixml.hpp>

#include "support/error.hpp"

namespace Accept::lab {
namespace {

constexpr int kUsualPort = 49153;

std::string random_loopback_host() {
  std::random_device random;
  return fmt::format("127.{}.{}.{}", 1 + random() % 254, random() % 256, 1 + random() % 254);
}

void answer_in_soap(httplib::Response& response, int status, std::string_view body) {
  response.status = status;
  response.set_content(
      fmt::format(R"(<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>)"
                  "\n{}\r\n</s:Body> </s:Envelope>",
                  body),
      R"(text/xml; charset="utf-8")");
}

}  // namespace

WemoSwitch::WemoSwitch(VirtualBoard& board) : board_(board), host_(random_loopback_host()) {
  listen(kUsualPort);
}

WemoSwitch::~WemoSwitch() {
  ending_.set_value();
  unplug();
}

void WemoSwitch::unplug() {
  for (httplib::Server& server : servers_) server.stop();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

void WemoSwitch::listen(int port) {
  httplib::Server& server = servers_.emplace_back();
  server.new_task_queue = [] { return new httplib::ThreadPool(2); };
  server.set_keep_alive_max_count(1);
  server.set_tcp_nodelay(true);
  server.set_pre_routing_handler([this, port](const httplib::Request&, httplib::Response&) {
    if (port == port_) return httplib::Server::HandlerResponse::Unhandled;
    ended_.wait();
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Get("/setup.xml", [this](const httplib::Request&, httplib::Response& response) {
    response.set_content(fmt::format("<root><device><UDN>uuid:Socket-1_0-{}</UDN></device></root>", host_),
                         "text/xml");
  });
  server.Post("/upnp/control/basicevent1", [&](const httplib::Request& request, httplib::Response& response) {
    control(server, request, response);
  });
  if (!server.bind_to_port(host_, port)) fail("the lab's Wemo cannot listen on {}:{}", host_, port);
  port_ = port;
  threads_.emplace_back([&server] { server.listen_after_bind(); });
  while (!server.is_running()) std::this_thread::yield();  // Until then, stop() does nothing.
}

void WemoSwitch::control(httplib::Server& server, const httplib::Request& request,
                         httplib::Response& response) {
  constexpr char kService[] = "urn:Belkin:service:basicevent:1";
  pugi::xml_document document;
  document.load_string(request.body.c_str());
  const pugi::xml_node call = document.child("s:Envelope").child("s:Body").first_child();
  const std::string_view name = call.name(), wanted = call.child_value("BinaryState");
  const bool is_set = name == "u:SetBinaryState" && (wanted == "0" || wanted == "1");
  if ((!is_set && name != "u:GetBinaryState") ||
      call.attribute("xmlns:u").value() != std::string_view(kService) ||
      request.get_header_value("SOAPACTION") != fmt::format("\"{}#{}\"", kService, name.substr(2)) ||
      !request.get_header_value("Content-Type").starts_with("text/xml")) {
    return answer_in_soap(
        response, 500,
        "<s:Fault><faultstring>UPnPError</faultstring><detail><UPnPError><errorCode>-1</errorCode>"
        "<errorDescription>Invalid Action</errorDescription></UPnPError></detail></s:Fault>");
  }

  const std::lock_guard guard(mutex_);
  const bool was_on = board_.has_power(), on = is_set ? wanted == "1" : was_on;
  if (is_set && !is_stuck) board_.set_power(on);
  const std::string state = is_set && on == was_on ? "Error"
                            : is_insight           ? fmt::format("{}|1611530424|231|0", on ? 8 : 0)
                                                   : fmt::format("{:d}", on);
  answer_in_soap(response, 200,
                 fmt::format(R"(<{0}Response xmlns:u="{1}"><BinaryState>{2}</BinaryState></{0}Response>)",
                             name, kService, state));
  if (!was_on || on) return;
  const Move how = move.exchange(Move::kStay);
  if (how != Move::kStay) listen(port_ + 1);
  if (how == Move::kAndRefuse) server.stop();
}

}  // namespace Accept::lab
