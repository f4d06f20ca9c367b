#pragma once

#include <exception>
#include <new>

#include "core/base/error.h"

namespace ventral {

// The exception being handled, as an Error. Call it in a catch block.
inline Error CurrentError() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {Error::Code::kResourceExhausted, "out of memory"};
  } catch (const std::exception& error) {
    return {Error::Code::kInternal, error.what()};
  }
}

}  // namespace ventral
