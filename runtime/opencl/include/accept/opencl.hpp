// A thin layer on the Khronos C++ bindings, whose objects stay within reach.
#pragma once

#include <accept/opencl/buffer.hpp>
#include <accept/opencl/device.hpp>
#include <accept/opencl/error.hpp>
#include <accept/opencl/pipeline.hpp>
#include <accept/opencl/program.hpp>
#include <accept/opencl/queue.hpp>
