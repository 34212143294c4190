#pragma once

#include "core/base/handle.h"
