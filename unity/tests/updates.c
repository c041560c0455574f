// Drives the library as a C program would. xtask/tests/unity/stores.rs says what the variables hold.

#include "hotwick.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPECT(fact) expect((fact), #fact, __LINE__)
#define OK(call) EXPECT((call) == HOTWICK_CODE_OK)
#define FAILS(call, code, words) EXPECT((call) == HOTWICK_CODE_##code && strstr(hotwick_last_error(), words))

enum { BIG_SIZE = 1000000, SKY_SIZE = 100000, LONG_WAIT_MS = 60000 };

static void expect(bool holds, const char *fact, int line) {
    if (holds) return;
    fprintf(stderr, "updates.c:%d: %s\nlast error: %s\n", line, fact, hotwick_last_error());
    exit(1);
}

static HotwickOptions options_for(const char *store, const char *install) {
    return (HotwickOptions){.url = getenv(store), .install_folder = install, .public_key = getenv("KEY")};
}

static HotwickUpdater *open_updater(HotwickOptions options) {
    HotwickUpdater *updater;
    OK(hotwick_updater_new(&options, &updater));
    return updater;
}

static HotwickCode finish(HotwickJob *job) {
    HotwickCode code = hotwick_job_wait(job, LONG_WAIT_MS);
    hotwick_job_free(job);
    return code;
}

static HotwickOffer *check(HotwickUpdater *updater, HotwickOfferInfo *info) {
    HotwickJob *job;
    HotwickOffer *offer;
    OK(hotwick_check(updater, &job));
    OK(hotwick_job_wait(job, LONG_WAIT_MS));
    OK(hotwick_job_offer(job, &offer));
    hotwick_job_free(job);
    OK(hotwick_offer_info(offer, info));
    return offer;
}

static HotwickStatus status(HotwickUpdater *updater) {
    HotwickOfferInfo info;
    hotwick_offer_free(check(updater, &info));
    return info.status;
}

static HotwickJob *start_download(HotwickUpdater *updater) {
    HotwickOfferInfo info;
    HotwickOffer *offer = check(updater, &info);
    HotwickJob *job;
    OK(hotwick_download(updater, offer, &job));
    hotwick_offer_free(offer);
    return job;
}

static HotwickRelease *update(HotwickOptions options) {
    HotwickUpdater *updater = open_updater(options);
    HotwickRelease *release;
    OK(finish(start_download(updater)));
    OK(hotwick_activate(updater, &release));
    hotwick_updater_free(updater);
    return release;
}

static HotwickCode try_check(HotwickOptions options) {
    HotwickUpdater *updater = open_updater(options);
    HotwickJob *job;
    OK(hotwick_check(updater, &job));
    HotwickCode code = finish(job);
    hotwick_updater_free(updater);
    return code;
}

static bool holds(const HotwickRelease *release, const char *name, const char *expected) {
    char *path, found[32] = "";
    OK(hotwick_release_path(release, name, &path));
    FILE *file = fopen(path, "rb");
    EXPECT(file && fread(found, 1, sizeof found - 1, file) > 0 && fclose(file) == 0);
    hotwick_text_free(path);
    return strcmp(found, expected) == 0;
}

static void expect_file(HotwickOptions options, const char *name, const char *expected) {
    HotwickRelease *release = update(options);
    EXPECT(holds(release, name, expected));
    hotwick_release_free(release);
}

static _Atomic clockid_t broken_clock = -1;

// Takes the place of the system's, because Rust panics if it cannot read a clock.
int clock_gettime(clockid_t clock, struct timespec *time) {
    return clock == broken_clock ? -1 : syscall(SYS_clock_gettime, clock, time);
}

static void a_panic_in_a_job_or_a_call_becomes_a_code(void) {
    HotwickUpdater *updater = open_updater(options_for("FIRST", "panics"));
    HotwickJob *job;
    broken_clock = CLOCK_REALTIME;
    OK(hotwick_check(updater, &job));
    FAILS(finish(job), INTERNAL, "Hotwick has a bug");
    broken_clock = -1;

    job = start_download(updater);
    OK(hotwick_job_wait(job, LONG_WAIT_MS));
    broken_clock = CLOCK_MONOTONIC;
    FAILS(hotwick_job_wait(job, 1), INTERNAL, "Hotwick has a bug");
    broken_clock = -1;
    OK(finish(job));
    hotwick_updater_free(updater);
}

static _Atomic int disk_fault;

// Takes the place of the system's too.
int mkdir(const char *path, mode_t mode) {
    if (!disk_fault) return mkdirat(AT_FDCWD, path, mode);
    errno = disk_fault;
    return -1;
}

static void a_full_disk_is_told_from_other_faults(void) {
    disk_fault = ENOSPC;
    FAILS(try_check(options_for("FIRST", "faulty")), DISK_FULL, "faulty");
    disk_fault = EACCES;
    FAILS(try_check(options_for("FIRST", "faulty")), DISK, "faulty");
    disk_fault = 0;
}

static void a_download_waits_for_activation_and_the_old_release_lasts(void) {
    HotwickRelease *old = update(options_for("FIRST", "install")), *release;
    EXPECT(holds(old, "level", "one") && holds(old, "ui/ü 语 😀", "icons"));

    HotwickUpdater *updater = open_updater(options_for("SECOND", "install"));
    HotwickOfferInfo info;
    hotwick_offer_free(check(updater, &info));
    EXPECT(info.status == HOTWICK_STATUS_AVAILABLE && info.number == 2 && !info.needed_app_version);
    EXPECT(info.size > 0 && info.size < BIG_SIZE / 100);
    HotwickJob *job = start_download(updater);
    HotwickProgress progress;
    OK(hotwick_job_wait(job, LONG_WAIT_MS));
    OK(hotwick_job_progress(job, &progress));
    EXPECT(progress.done == info.size && progress.total == info.size);
    HotwickOffer *offer;
    FAILS(hotwick_job_offer(job, &offer), INVALID_ARGUMENT, "only a check");
    hotwick_job_free(job);

    EXPECT(status(updater) == HOTWICK_STATUS_DOWNLOADED);
    OK(hotwick_installed(updater, &release));
    EXPECT(holds(release, "level", "one"));
    hotwick_release_free(release);
    OK(hotwick_activate(updater, &release));
    EXPECT(status(updater) == HOTWICK_STATUS_UP_TO_DATE);
    hotwick_updater_free(updater);
    uint64_t number;
    OK(hotwick_release_number(release, &number));
    EXPECT(number == 2 && holds(release, "level", "two") && holds(old, "level", "one"));
    hotwick_release_free(release);
    hotwick_release_free(old);
}

static HotwickJob *start_and_stall(HotwickUpdater *updater) {
    HotwickJob *job = start_download(updater);
    HotwickProgress progress = {0};
    while (progress.done < BIG_SIZE / 4) {
        EXPECT(hotwick_job_wait(job, 5) == HOTWICK_CODE_PENDING);
        OK(hotwick_job_progress(job, &progress));
    }
    EXPECT(progress.done < BIG_SIZE && progress.total >= BIG_SIZE);
    return job;
}

static void a_stalled_download_is_cancelled_by_a_call_or_by_freeing_its_updater(void) {
    HotwickOptions options = options_for("STALLING", "cancelled");
    options.timeout_ms = 2000;
    HotwickUpdater *updater = open_updater(options);
    HotwickJob *job = start_and_stall(updater);
    OK(hotwick_job_cancel(job));
    FAILS(hotwick_job_wait(job, 0), CANCELLED, "cancelled");
    hotwick_job_free(job);
    HotwickRelease *release;
    FAILS(hotwick_activate(updater, &release), NOT_INSTALLED, "download one first");
    EXPECT(!release);
    hotwick_updater_free(updater);
    expect_file(options_for("FIRST", "cancelled"), "level", "one");

    updater = open_updater(options_for("STALLING", "freed"));
    job = start_and_stall(updater);
    hotwick_updater_free(updater);
    FAILS(hotwick_job_wait(job, 0), CANCELLED, "cancelled");
    hotwick_job_free(job);
}

static void a_tag_is_fetched_on_demand_and_damage_is_mended(void) {
    HotwickRelease *release = update(options_for("FIRST", "tags"));
    HotwickUpdater *updater = open_updater(options_for("FIRST", "tags"));
    HotwickTagInfo tag;
    HotwickJob *job;
    char *text;
    OK(hotwick_release_tags(release, &text));
    EXPECT(strcmp(strtok(text, "\n"), "hd") == 0 && !strtok(NULL, "\n"));
    hotwick_text_free(text);
    OK(hotwick_release_tag_info(release, "hd", &tag));
    EXPECT(!tag.installed && tag.size == SKY_SIZE && tag.download_size >= SKY_SIZE);
    FAILS(hotwick_release_path(release, "hd/sky", &text), TAG_NOT_FETCHED, "`hd`");
    FAILS(hotwick_release_path(release, "../level", &text), NOT_FOUND, "has no ../level");
    FAILS(hotwick_release_tag_info(release, "4k", &tag), NOT_FOUND, "no tag `4k`");
    OK(hotwick_fetch_tag(updater, release, "4k", &job));
    FAILS(finish(job), NOT_FOUND, "no tag `4k`");
    OK(hotwick_fetch_tag(updater, release, "hd", &job));
    OK(finish(job));

    OK(hotwick_release_path(release, "hd/sky", &text));
    EXPECT(unlink(text) == 0);
    hotwick_text_free(text);
    FAILS(hotwick_release_path(release, "hd/sky", &text), DAMAGED, "hd/sky is damaged");
    OK(hotwick_repair(updater, &job));
    OK(hotwick_job_cancel(job));
    OK(finish(job));
    OK(hotwick_release_path(release, "hd/sky", &text));
    hotwick_text_free(text);
    hotwick_release_free(release);
    hotwick_updater_free(updater);
}

static void a_release_that_fails_to_boot_is_left(void) {
    HotwickOptions options = options_for("SECOND", "boots");
    options.built_in_folder = getenv("BUILT_IN");
    HotwickRelease *release = update(options), *instead;
    HotwickUpdater *updater = open_updater(options);
    HotwickBoot *boot;
    for (int early_quits = 0; early_quits < 4; early_quits++) {
        OK(hotwick_boot_begin(updater, release, &boot));
        hotwick_boot_free(boot);
    }
    EXPECT(status(updater) == HOTWICK_STATUS_UP_TO_DATE);
    OK(hotwick_boot_begin(updater, release, &boot));
    OK(hotwick_boot_failed(boot, &instead));
    FAILS(hotwick_boot_succeeded(boot), INVALID_ARGUMENT, "already");
    EXPECT(holds(instead, "level", "one") && status(updater) == HOTWICK_STATUS_FAILED_TO_BOOT);
    hotwick_boot_free(boot);
    hotwick_release_free(instead);
    hotwick_release_free(release);
    hotwick_updater_free(updater);
}

static void https_trusts_only_the_authorities_given(void) {
    HotwickOptions options = options_for("SECURE", "secure");
    options.timeout_ms = 2000;
    FAILS(try_check(options), NETWORK, "certificate");
    options.authorities = getenv("AUTHORITY");
    expect_file(options, "level", "one");
}

static void each_refusal_has_its_code(void) {
    FAILS(try_check(options_for("EMPTY", "refused")), NO_RELEASE, "`stable`");
    FAILS(try_check(options_for("FIRST", "install")), UNTRUSTED, "older than");
    EXPECT(mkdir("files", S_IRWXU) == 0);
    FAILS(try_check(options_for("FIRST", ".")), INVALID_ARGUMENT, "choose an empty folder");
    HotwickOptions options = options_for("FIRST", "refused");
    options.public_key = getenv("OTHER_KEY");
    FAILS(try_check(options), UNTRUSTED, "not signed by this key");

    options = options_for("THIRD", "refused");
    options.app_version = "1.9";
    HotwickUpdater *updater = open_updater(options);
    FAILS(finish(start_download(updater)), NEEDS_NEWER_APP, "2.0");
    hotwick_updater_free(updater);
}

static void bad_arguments_are_named(void) {
    HotwickUpdater *updater;
    HotwickJob *job;
#define REFUSES(field, value, words) \
    do { \
        HotwickOptions options = options_for("FIRST", "unused"); \
        options.field = value; \
        FAILS(hotwick_updater_new(&options, &updater), INVALID_ARGUMENT, "`" #field "` " words); \
        EXPECT(!updater); \
    } while (0)
    REFUSES(url, NULL, "must not be null");
    REFUSES(install_folder, "", "must not be empty");
    REFUSES(channel, "\xff", "must be UTF-8");
    REFUSES(public_key, "my.key.pub", "is wrong");
    REFUSES(app_version, "1.0 beta", "is wrong");
    REFUSES(authorities, "none", "is wrong");
    REFUSES(built_in_folder, "jar:file:///app.apk!/assets", "is an address");
    FAILS(hotwick_updater_new(NULL, &updater), INVALID_ARGUMENT, "`options`");
    FAILS(hotwick_check(NULL, &job), INVALID_ARGUMENT, "`updater`");
    FAILS(hotwick_check(NULL, NULL), INVALID_ARGUMENT, "`out`");
    FAILS(hotwick_job_wait(NULL, 0), INVALID_ARGUMENT, "`job`");
    hotwick_updater_free(NULL);
    hotwick_job_free(NULL);
    hotwick_offer_free(NULL);
    hotwick_release_free(NULL);
    hotwick_boot_free(NULL);
    hotwick_text_free(NULL);
}

int main(void) {
    a_panic_in_a_job_or_a_call_becomes_a_code();
    a_full_disk_is_told_from_other_faults();
    a_download_waits_for_activation_and_the_old_release_lasts();
    a_stalled_download_is_cancelled_by_a_call_or_by_freeing_its_updater();
    a_tag_is_fetched_on_demand_and_damage_is_mended();
    a_release_that_fails_to_boot_is_left();
    https_trusts_only_the_authorities_given();
    each_refusal_has_its_code();
    bad_arguments_are_named();
    puts("passed");
}
