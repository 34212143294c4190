#pragma once

#include "core/base/dominance.h"
