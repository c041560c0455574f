using System;
using System.Threading;
using System.Threading.Tasks;

namespace Hotwick
{
    /// <summary>
    /// Keeps one install in step with one channel of a store. Any thread may use it. What needs the
    /// network comes in two forms: a <see cref="Job"/> for a coroutine, and a task.
    /// </summary>
    public sealed class Updater : IDisposable
    {
        readonly Native.OwnedUpdater handle;

        /// <summary>Copies the options, and touches neither disk nor network.</summary>
        public Updater(UpdaterOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            using (var pins = new Native.Pins())
            {
                Native.Options pinned = options.Pin(pins);
                Native.Check(Native.hotwick_updater_new(ref pinned, out IntPtr updater));
                handle = new Native.OwnedUpdater(updater);
            }
        }

        /// <summary>The installed release, or else the built-in one, or else null. It needs no network.</summary>
        public Release Installed()
        {
            Native.Check(Native.hotwick_installed(handle, out IntPtr release));
            return Release.Own(release);
        }

        /// <summary>Starts to find what is on offer and its size, without downloading any file.</summary>
        public CheckJob Check()
        {
            Native.Check(Native.hotwick_check(handle, out IntPtr job));
            return new CheckJob(this, job);
        }

        /// <inheritdoc cref="Check"/>
        public async Task<Offer> CheckAsync(CancellationToken token = default(CancellationToken))
        {
            CheckJob job = await Job.Run(Check, null, token).ConfigureAwait(false);
            return job.Offer;
        }

        /// <summary>
        /// Starts to download an offer of any status, going on from where an earlier try stopped.
        /// The installed release stays until <see cref="Activate"/>.
        /// </summary>
        public Job Download(Offer offer)
        {
            if (offer == null) throw new ArgumentNullException(nameof(offer));
            Native.Check(Native.hotwick_download(handle, offer.Handle, out IntPtr job));
            return new Job(this, job);
        }

        /// <inheritdoc cref="Download"/>
        public Task DownloadAsync(
            Offer offer, IProgress<DownloadProgress> progress = null, CancellationToken token = default(CancellationToken))
        {
            return Job.Run(() => Download(offer), progress, token);
        }

        /// <summary>Installs the release last downloaded, even by an earlier run, and gives the installed one.</summary>
        public Release Activate()
        {
            Native.Check(Native.hotwick_activate(handle, out IntPtr release));
            return Release.Own(release);
        }

        /// <summary>Starts to add a tag's files to this release and every later one, after any other download.</summary>
        public Job FetchTag(Release release, string tag)
        {
            if (release == null) throw new ArgumentNullException(nameof(release));
            Native.Check(Native.hotwick_fetch_tag(handle, release.Handle, Native.Encode(tag), out IntPtr job));
            return new Job(this, job);
        }

        /// <inheritdoc cref="FetchTag"/>
        public Task FetchTagAsync(
            Release release, string tag,
            IProgress<DownloadProgress> progress = null, CancellationToken token = default(CancellationToken))
        {
            return Job.Run(() => FetchTag(release, tag), progress, token);
        }

        /// <summary>
        /// Starts to hash every installed file, and to download and activate the latest release, even
        /// one that failed to boot. This cannot be cancelled.
        /// </summary>
        public Job Repair()
        {
            Native.Check(Native.hotwick_repair(handle, out IntPtr job));
            return new Job(this, job);
        }

        /// <inheritdoc cref="Repair"/>
        public Task RepairAsync(IProgress<DownloadProgress> progress = null)
        {
            return Job.Run(Repair, progress, CancellationToken.None);
        }

        /// <summary>
        /// For a build script: writes the channel's release, with this updater's platform and tags, to a new
        /// or empty folder that is to ship as <see cref="UpdaterOptions.BuiltInFolder"/>. This cannot be cancelled.
        /// </summary>
        public Task WriteBuiltInAsync(string folder, IProgress<DownloadProgress> progress = null)
        {
            return Job.Run(() =>
            {
                Native.Check(Native.hotwick_write_built_in(handle, Native.Encode(folder), out IntPtr job));
                return new Job(this, job);
            }, progress, CancellationToken.None);
        }

        /// <summary>Call this just before loading anything from the release.</summary>
        public Boot BeginBoot(Release release)
        {
            if (release == null) throw new ArgumentNullException(nameof(release));
            Native.Check(Native.hotwick_boot_begin(handle, release.Handle, out IntPtr boot));
            return new Boot(boot);
        }

        /// <summary>Cancels its jobs and tasks. Its releases stay usable.</summary>
        public void Dispose()
        {
            handle.Dispose();
        }
    }
}
