#pragma once

#include "core/palette/palette.h"
