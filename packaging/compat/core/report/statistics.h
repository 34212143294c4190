#pragma once

#include "core/explain/statistics.h"
