#pragma once

#include "core/explain/tree_text.h"
