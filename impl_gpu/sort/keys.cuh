// The passes that turn floats into keys and back.
#pragma once

#include "impl_common/sort_keys.h"
#include "impl_gpu/elementwise.cuh"
#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

template <class Key>
struct Encode {
  KeyCodec<Key> codec;
  __device__ Key operator()(Key bits) const { return codec.encode(bits); }
};

template <class Key>
struct EncodeWithTies {
  KeyCodec<Key> codec;
  __device__ Key operator()(Key bits) const { return codec.encode_with_ties(bits); }
};

template <class Key>
struct Decode {
  KeyCodec<Key> codec;
  __device__ Key operator()(Key key) const { return codec.decode(key); }
};

struct OwnIndex {
  __device__ std::uint32_t operator()(std::size_t i) const { return static_cast<std::uint32_t>(i); }
};

template <class T>
const BitsOf<T>* bits_of(std::span<const T> values) {
  return reinterpret_cast<const BitsOf<T>*>(values.data());
}

template <class T>
std::span<BitsOf<T>> keys_in(std::span<T> out) {
  return {reinterpret_cast<BitsOf<T>*>(out.data()), out.size()};
}

// The scratch memory for one array as long as the input.
inline std::size_t key_bytes(const Shape& shape) {
  return padded(shape.n * size_of(shape.types.dtype));
}
inline std::size_t index_bytes(const Shape& shape) {
  return padded(shape.n * sizeof(std::uint32_t));
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
