// A worker's state: one problem or one corpus at a time, and the gate that kernels meet it in.
#pragma once

#include <map>
#include <memory>

#include "bench/exec/protocol.h"
#include "validate/gate/corpus.h"

namespace ulpgate {

class Workbench {
 public:
  explicit Workbench(OpenDevice open) : open_(std::move(open)) {}

  Reply work_on(const Request& request);
  // Gives back all memory.
  void clear();

 private:
  Device& device(DeviceId id);

  Reply sweep(const Sweep& sweep);
  Reply work_on_a_case(const Request& request);
  // Throws a Shortage.
  void require_memory(const Request& request);
  Reply conform(const Case& c);
  Reply gate_only(const Request& request);
  Reply time(Request request);

  OpenDevice open_;
  std::map<DeviceId, std::unique_ptr<Device>> devices_;
  std::optional<Corpus> corpus_;
  std::optional<Task> task_;
  // With buffers for `gate_problem_` on one device.
  std::optional<Gate> gate_;
  Problem gate_problem_;
  DeviceId gate_device_;
  // Those that were there before the case's kernel was first called.
  std::vector<int> own_threads_;
};

}  // namespace ulpgate
