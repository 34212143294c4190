#pragma once

#include "core/base/ids.h"
