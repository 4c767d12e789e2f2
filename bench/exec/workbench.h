// A worker's state: one problem or one corpus at a time, and the gate that kernels meet it in.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "bench/exec/protocol.h"
#include "validate/gate/corpus.h"

namespace ulpgate {

class Workbench {
 public:
  Workbench(OpenDevice open, std::function<void()> heartbeat)
      : open_(std::move(open)), heartbeat_(std::move(heartbeat)) {}

  Reply work_on(const Request& request);

 private:
  Device& device(DeviceId id);
  void clear();

  Reply sweep(const Sweep& sweep);
  Reply conform(const Case& c);
  // Returns why not, if there is too little memory.
  std::optional<std::string> set_up(const Request& request);
  Reply gate_only(bool keep_output);
  Reply time(const Case& c, Budget budget);
  double limit_seconds(const Case& c, Budget budget);

  OpenDevice open_;
  std::function<void()> heartbeat_;
  std::map<DeviceId, std::unique_ptr<Device>> devices_;
  std::optional<Corpus> corpus_;
  std::optional<Task> task_;
  // Holds `task_` on one device.
  std::optional<Gate> gate_;
  DeviceId gate_device_;
  // The limit of `task_`, by device and thread count.
  std::map<std::pair<DeviceId, int>, double> limits_;
};

}  // namespace ulpgate
