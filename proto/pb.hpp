// The generated messages of the client protocol, as statescope::pb.
#pragma once

#include "statescope/v1/api.pb.h"

namespace statescope {
namespace pb = v1;
}
