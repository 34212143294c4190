#pragma once

#include "core/explain/links.h"
