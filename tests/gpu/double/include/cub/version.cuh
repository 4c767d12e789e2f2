#pragma once

inline constexpr int CUB_VERSION = 102003;
