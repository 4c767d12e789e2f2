#pragma once

#define CUB_VERSION 102003
