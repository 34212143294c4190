#pragma once

#include "core/marks/breakpoint.h"
