#include "rtl/sources/vendor_primitives.h"

#include "base/text.h"

/* Those of AMD, Altera and Lattice that a datapath uses: arithmetic, memories and registers. */
static const char names[] = "CARRY4 CARRY8 CFGLUT5 FDCE FDPE FDRE FDSE LUT1 LUT2 LUT3 LUT4 LUT5 "
                            "LUT6 LUT6_2 MUXF7 MUXF8 MUXF9 SRL16E SRLC16E SRLC32E "
                            "altdpram altera_mult_add altera_syncram altmult_add altshift_taps "
                            "altsyncram dcfifo scfifo DP16KD MULT18X18D PDPW16KD";
static const char *const families[] = {
    "BUFG",   "DSP48",  "DSP58",  "FIFO18E", "FIFO36E", "RAM32", "RAM64", "RAM128",
    "RAM256", "RAM512", "RAMB18", "RAMB36",  "URAM288", "xpm_",  "lpm_",  "SB_"};

bool is_vendor_primitive(const char *module)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (str_after(module, families[i]))
            return true;
    return str_in_words(module, names);
}
