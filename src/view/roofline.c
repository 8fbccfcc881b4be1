/* Both axes are logarithmic, with one row for each factor of four. The sloping part of the roof is
 * the limit of DRAM, and the flat part that of the arithmetic. */
#include "src/view/roofline.h"

#include "checker/base/message.h"

#include <math.h>
#include <stdio.h>

enum { ROWS = 6, COLUMNS_PER_ROW = 5, RIDGE = (ROWS - 1) * COLUMNS_PER_ROW, COLUMNS = RIDGE + 16 };

/* How many factors of four `value` lies below `top`. */
static double steps_below(double top, double value)
{
    return log2(top / value) / 2;
}

static int nearest(double position, int count)
{
    return (int)lround(fmin(fmax(position, 0), count - 1));
}

void roofline_draw(struct styled *out, const struct estimate *estimate)
{
    if (estimate->flops < 1 || estimate->dram_bytes < 1)
        return;
    double peak = estimate->peak_flops_per_second;
    double ridge = peak / estimate->peak_bytes_per_second;
    double intensity = estimate->flops / estimate->dram_bytes;
    int own_row = nearest(steps_below(peak, estimate->flops / estimate->ms * 1e3), ROWS);
    int own_column = nearest(RIDGE - steps_below(ridge, intensity) * COLUMNS_PER_ROW, COLUMNS);
    styled_gap(out);
    for (int row = 0; row < ROWS; row++) {
        struct styled_line line = {0};
        styled_line_addf(&line, ROLE_FAINT, "  %7.3g %s |", peak / 1e12 / pow(4, row),
                         row ? "       " : "TFLOP/s");
        for (int column = 0; column < COLUMNS; column++) {
            bool is_roof = nearest((double)(RIDGE - column) / COLUMNS_PER_ROW, ROWS) == row;
            if (row == own_row && column == own_column)
                styled_line_add(&line, ROLE_WARNING, "*");
            else if (is_roof)
                styled_line_add(&line, ROLE_PLAIN, "-");
            else if (column < RIDGE - row * COLUMNS_PER_ROW ||
                     (row == own_row && column < own_column))
                styled_line_add(&line, ROLE_PLAIN, " ");
        }
        styled_push(out, &line);
    }
    char own[24], needed[24];
    snprintf(own, sizeof own, "%.*f", intensity < 10 ? 2 : 0, intensity);
    snprintf(needed, sizeof needed, "%.0f", ridge);
    styled_say(out, 2, ROLE_FAINT, message("profile.roofline", "own", own, "ridge", needed, NULL));
}
