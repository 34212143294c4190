#pragma once

#include "core/dump/dump.h"
