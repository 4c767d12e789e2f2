// What --help says of the built-in operations.
#pragma once

namespace ulpgate {

inline constexpr const char* kOverview = R"(Examples:
  ulpgate run
  ulpgate run --op sort --input data.npy
  ulpgate check --op cast --dtype f16,bf16
  ulpgate list --preset full
  ulpgate eval argsort --dtype f32 --x=-0.0,1e-45,0.0

Exit status: 0 all is well, 1 a gate failed, 2 bad usage or input.)";

inline constexpr const char* kRunExamples = R"(Examples:
  ulpgate run --op sort --dtype f32,f64 --n 2^16,2^20 --variant radix,merge
  ulpgate run --op sort --input data.npy
  ulpgate run --op softmax,topk --n 16x50257 --input logits,masked
  ulpgate run --op rms_norm --eps 1e-6 --input 'model.safetensors:*.mlp.*.weight'
  ulpgate run --op range --start -10 --stop 10 --step 1e-5
  ulpgate run --preset full --out full.csv --resume)";

inline constexpr const char* kCheckExamples = R"(Examples:
  ulpgate check --op cast --dtype f16,bf16 --to i32,u8
  ulpgate check --op argsort --variant merge --threads 3
  ulpgate check --exhaustive --op convert --dtype f32 --to bf16 --variant simd)";

inline constexpr const char* kListExamples = R"(Examples:
  ulpgate list --preset full
  ulpgate list --op cast --ftz off > cases.txt)";

inline constexpr const char* kEvalFooter =
    R"(VALUES is an array file, a list, or a framework's printout. 0x without a p is a bit pattern.
The defaults are f32, order numeric (ieee for comparisons), ascending but for topk, one thread.

Examples:
  ulpgate eval argsort --dtype f32 --x=-0.0,1e-45,0.0
  ulpgate eval cast --dtype f64 --to i32 --x=nan,inf,-1.5 --claim=0,2147483647,-1
  ulpgate eval sort --order total --x=nan,-nan,0x7f800001,-0 --json
  ulpgate eval convert --dtype f64 --to bf16 --x=0x3ff0100000001000
  ulpgate eval mul --dtype bf16 --x=1e-39,-0 --y=0.5,inf
  ulpgate eval exp --x='tensor([1., nan], dtype=torch.float16)' --claim='[2.7188, nan]'
  ulpgate eval softmax --x='[[-inf,0],[1000,1001]]'
  ulpgate eval range --dtype f32 --start -10 --stop 10 --step 0.01)";

inline constexpr const char* kCorpusFooter =
    R"(Each set's inputs lie end to end in NAME.x.npy, and corpus.json gives their lengths. Save your
outputs, end to end, as NAME.out.npy, and `judge` holds them against the reference.

Examples:
  ulpgate corpus --op cast --dtype f32 --to i32 --out corpus
  ulpgate judge corpus)";

}  // namespace ulpgate
