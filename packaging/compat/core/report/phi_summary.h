#pragma once

#include "core/explain/phi_summary.h"
