// Chooses the radices and the teams of a pass on a GPU.
#ifndef CA_OPS_FFT_TEAMS_H
#define CA_OPS_FFT_TEAMS_H

#include "ops/fft/schedule.h"

int ca_fft_team_capacity(const ca_fft_chip *chip, ca_fft_use use);
ca_fft_schedule ca_fft_team_schedule(const ca_fft_chip *chip, int length, ca_fft_use use);

#endif
