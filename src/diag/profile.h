/* The sets of upstream restrictions that --profile adds, in the order of their names. */
#ifndef HWGATE_DIAG_PROFILE_H
#define HWGATE_DIAG_PROFILE_H

enum profile {
    PROFILE_MASE_2023 = 1 << 0,
    PROFILE_OXFUSE = 1 << 1,
    PROFILE_ONERT = 1 << 2,
    PROFILE_LUCI = 1 << 3,
    PROFILE_GLOW = 1 << 4
};

#endif
