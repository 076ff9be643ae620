// The peer's tracepoint. LTTng includes this file several times, with other definitions of its macros.
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER aieutil_bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "benchmarks/host_trace_lttng.hpp"

#if !defined(AIEUTIL_BENCH_TRACEPOINTS) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define AIEUTIL_BENCH_TRACEPOINTS
#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(aieutil_bench, begin, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(aieutil_bench, end, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())

#endif
#include <lttng/tracepoint-event.h>
