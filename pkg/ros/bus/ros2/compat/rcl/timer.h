// rclgo calls rcl_timer_init, which rcl dropped after Jazzy. CMakeLists.txt puts this header first where it is gone.
#pragma once
#include_next <rcl/timer.h>

static inline rcl_ret_t rcl_timer_init(
  rcl_timer_t * timer, rcl_clock_t * clock, rcl_context_t * context, int64_t period,
  const rcl_timer_callback_t callback, rcl_allocator_t allocator)
{
  return rcl_timer_init2(timer, clock, context, period, callback, allocator, true);
}
