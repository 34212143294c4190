#pragma once

#include "core/base/diagnostic.h"
