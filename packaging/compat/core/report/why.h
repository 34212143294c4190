#pragma once

#include "core/explain/why.h"
