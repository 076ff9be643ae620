/* aieutil's simulator as the array behind xaie.h, so that a program which sets up trace or counters runs without a
 * board. It refuses what the Linux driver refuses. */
#ifndef AIEUTIL_XAIE_SIM_H
#define AIEUTIL_XAIE_SIM_H

#include "aieutil/xaie.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aieutil_sim aieutil_sim;

/* `workload` is a workload's file, or a name that `aieutil list workloads` shows. The simulator is this process's own,
 * and not the one that `aieutil sim` keeps. Returns NULL on failure. */
aieutil_sim* aieutil_sim_load(const char* workload);
void aieutil_sim_close(aieutil_sim* sim);

/* For aieutil_open_array, with the workload's board. */
aieutil_register_io aieutil_sim_registers(aieutil_sim* sim);

/* These return 0 on success. */

/* Zeroed memory that an interface DMA can write to. `address` is for XAie_DmaSetAddrLen. */
int aieutil_sim_allocate(aieutil_sim* sim, u32 bytes, u64* address);
int aieutil_sim_read(aieutil_sim* sim, u64 address, void* destination, u32 bytes);
/* Runs the graph to its end. It fails if the graph deadlocks; what was traced until then can still be read. */
int aieutil_sim_run(aieutil_sim* sim);
/* Lets time pass, as a host does while the last packets of a stopped trace arrive. */
int aieutil_sim_wait(aieutil_sim* sim, u64 cycles);

/* Why this thread's last call to the simulator failed, be it through a driver call. */
const char* aieutil_sim_error(void);

#ifdef __cplusplus
}
#endif

#endif
