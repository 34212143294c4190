#pragma once

#include "core/base/flow_graph.h"
