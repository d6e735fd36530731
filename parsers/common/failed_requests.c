#include "parsers/common/failed_requests.h"

#include "parsers/common/doubt.h"

#include <math.h>

void note_failed_requests(Input *input, double failed, double requests)
{
    if (!(failed > 0 && requests > 0))
        return;
    const NoteKind kind = note_kind_of_doubt(failed, requests);
    const double percent = fmin(100 * failed / requests, 100);
    input->has_failed_runs |= kind == NOTE_DAMAGE;
    input_note(input, kind, 0, "%s%.0f%% of the requests failed.", percent < 1 ? "Under " : "",
               fmax(percent, 1));
}
