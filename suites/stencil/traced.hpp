#pragma once

// The operations that run a traced Python function. The module has compiled it, and passes the
// address of its entry.

#include "capi/operation.hpp"

namespace stencil_suite {

capi::Operation traced_stencil();
capi::Operation traced_iterate();

}  // namespace stencil_suite
