#include "binding/arrays.h"

#include "core/names.h"

namespace ulpgate::python {
namespace {

nb::dlpack::dtype_code code_of(const TypeInfo& type) {
  using Code = nb::dlpack::dtype_code;
  switch (type.kind) {
    case NumberKind::real: return type.dtype == Dtype::bf16 ? Code::Bfloat : Code::Float;
    case NumberKind::complex: return Code::Complex;
    case NumberKind::signed_integer: return Code::Int;
    case NumberKind::unsigned_integer: return Code::UInt;
  }
  return Code::UInt;
}

}  // namespace

Dtype dtype_named(const std::string& name) {
  std::vector<Dtype> all;
  all.reserve(kTypeTable.size());
  for (const TypeInfo& type : kTypeTable) all.push_back(type.dtype);
  return choose("dtype", without_type_alias(name), all);
}

nb::ndarray<nb::array_api> array_at(std::uintptr_t address, const std::vector<std::size_t>& shape,
                                    const std::string& dtype, std::optional<int> gpu) {
  const TypeInfo& info = info_of(dtype_named(dtype));
  const nb::dlpack::dtype type{static_cast<std::uint8_t>(code_of(info)),
                               static_cast<std::uint8_t>(info.bits), 1};
  return {std::bit_cast<void*>(address),
          shape.size(),
          shape.data(),
          nb::handle(),
          nullptr,
          type,
          gpu ? nb::device::cuda::value : nb::device::cpu::value,
          gpu.value_or(0)};
}

std::span<const std::byte> bytes_in(nb::handle buffer) {
  Py_buffer view{};
  if (PyObject_GetBuffer(buffer.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
  const std::span bytes(static_cast<const std::byte*>(view.buf),
                        static_cast<std::size_t>(view.len));
  PyBuffer_Release(&view);
  return bytes;
}

}  // namespace ulpgate::python
