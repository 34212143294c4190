#pragma once

#include "core/base/reserve.h"
