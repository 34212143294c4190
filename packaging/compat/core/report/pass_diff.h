#pragma once

#include "core/explain/pass_diff.h"
