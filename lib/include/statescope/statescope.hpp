// All of the library. Each header below also stands alone.
#pragma once

#include "statescope/coordinator.hpp"
#include "statescope/enum_chart.hpp"
#include "statescope/machine.hpp"
#include "statescope/probe.hpp"
#include "statescope/state.hpp"
