#pragma once

#include "core/device.h"

namespace ulpgate::cpu {

DeviceInfo describe_cpu();

}  // namespace ulpgate::cpu
