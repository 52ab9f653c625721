#pragma once

// The domain problem: Domain, extract, insert, for_each and fetch.

#include <pentathlon/domain/extract.hpp>
#include <pentathlon/domain/fetch.hpp>
