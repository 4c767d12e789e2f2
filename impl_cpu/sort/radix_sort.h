#pragma once

#include "impl_cpu/sort/radix_workspace.h"

namespace ulpgate::cpu {

struct RadixSort {
  template <class Key>
  static void sort(const KeyJob<Key>& job);

  template <class Key>
  static std::size_t workspace_bytes(std::size_t n) {
    Carver sizer;
    const Workspace<Key> workspace(sizer, n);
    return sizer.used();
  }
};

}  // namespace ulpgate::cpu
