/* Which CUDA release builds for what. nvcc is asked where it can say; this serves the releases
 * before 11.1, which cannot, and advice about releases that are not installed. */
#include "backends/cuda/archs.h"

#include "base/number.h"

enum { STILL_SUPPORTED = 0, A_FORMS_SINCE = 12000, F_FORMS_SINCE = 12090 };

static const struct {
    int number, first, last;
} release_spans[] = {
    {20, 3000, 8000},
    {30, 4020, 10020},
    {32, 6000, 10020},
    {35, 5000, 11080},
    {37, 6050, 11080},
    {50, 6000, 12090},
    {52, 6050, 12090},
    {53, 7000, 12090},
    {60, 8000, 12090},
    {61, 8000, 12090},
    {62, 8000, 12090},
    {70, 9000, 12090},
    {72, 9010, 12090},
    {75, 10000, STILL_SUPPORTED},
    {80, 11000, STILL_SUPPORTED},
    {86, 11010, STILL_SUPPORTED},
    {87, 11040, STILL_SUPPORTED},
    {88, 13000, STILL_SUPPORTED},
    {89, 11080, STILL_SUPPORTED},
    {90, 11080, STILL_SUPPORTED},
    {100, 12080, STILL_SUPPORTED},
    {101, 12080, 12090},
    {103, 12090, STILL_SUPPORTED},
    {107, 13040, STILL_SUPPORTED},
    {110, 13000, STILL_SUPPORTED},
    {120, 12080, STILL_SUPPORTED},
    {121, 12090, STILL_SUPPORTED},
};

gp_archs gp_cuda_release_archs(gp_context *context, int64_t version) {
    gp_archs archs = {0};
    for (size_t i = 0; i < GP_COUNT(release_spans); i++)
        if (version >= release_spans[i].first &&
            (release_spans[i].last == STILL_SUPPORTED || version <= release_spans[i].last))
            gp_archs_add(context, &archs, gp_sm(release_spans[i].number, '\0', true, true));
    return archs;
}

gp_archs gp_cuda_with_suffixes(gp_context *context, const gp_archs *plain, int64_t version) {
    gp_archs archs = {0};
    for (size_t i = 0; i < plain->count; i++) {
        int64_t number = gp_sm_number(&plain->items[i]);
        gp_archs_add(context, &archs, gp_sm(number, gp_sm_suffix(&plain->items[i]), true, true));
        if (number >= 90 && version >= A_FORMS_SINCE)
            gp_archs_add(context, &archs, gp_sm(number, 'a', true, true));
        if (number >= 100 && version >= F_FORMS_SINCE)
            gp_archs_add(context, &archs, gp_sm(number, 'f', true, true));
    }
    return archs;
}

const char *gp_cuda_releases_having(gp_context *context, int64_t number, int64_t version) {
    for (size_t i = 0; i < GP_COUNT(release_spans); i++) {
        int first = release_spans[i].first, last = release_spans[i].last;
        if (release_spans[i].number != number)
            continue;
        if (version < first)
            return gp_format(context, "CUDA %s or later", gp_version_text(context, first));
        if (last != STILL_SUPPORTED && version > last)
            return gp_format(context, "CUDA %s or earlier", gp_version_text(context, last));
    }
    return NULL;
}
