using System;
using System.Collections;
using System.Threading;
using System.Threading.Tasks;

namespace Hotwick
{
    /// <summary>Work on the library's own threads. A coroutine can poll it or <c>yield return</c> it.</summary>
    public class Job : IEnumerator
    {
        const int PollMilliseconds = 15;

        readonly object gate = new object();
        readonly Native.OwnedJob handle;
        // An updater that is collected cancels its jobs.
        readonly Updater updater;
        bool hasEnded;
        DownloadProgress progress;
        HotwickException error;

        internal Job(Updater updater, IntPtr job)
        {
            this.updater = updater;
            handle = new Native.OwnedJob(job);
        }

        /// <summary>Whether it has succeeded, failed or been cancelled.</summary>
        public bool IsDone => Poll();

        public DownloadProgress Progress
        {
            get { lock (gate) { Poll(); return progress; } }
        }

        /// <summary>Why it failed. This is null while it runs and after it succeeds.</summary>
        public HotwickException Error => Poll() ? error : null;

        /// <summary>Ends it at once, unless it has ended or cannot be cancelled.</summary>
        public void Cancel()
        {
            lock (gate)
            {
                if (!hasEnded) Native.Check(Native.hotwick_job_cancel(handle));
            }
        }

        object IEnumerator.Current => null;

        bool IEnumerator.MoveNext() => !IsDone;

        void IEnumerator.Reset() => throw new NotSupportedException();

        // No managed thread waits inside the library, where the Editor could not stop it to reload scripts.
        internal static async Task<T> Run<T>(Func<T> start, IProgress<DownloadProgress> listener, CancellationToken token)
            where T : Job
        {
            token.ThrowIfCancellationRequested();
            T job = start();
            try
            {
                using (token.Register(job.Cancel)) await job.Follow(listener).ConfigureAwait(false);
            }
            finally
            {
                // The listener may have thrown.
                job.Cancel();
            }
            HotwickException failure = job.Error;
            if (failure == null) return job;
            if (failure.Code == Code.Cancelled) throw new OperationCanceledException(failure.Message, failure, token);
            throw failure;
        }

        internal virtual void TakeResult(Native.OwnedJob succeeded) { }

        async Task Follow(IProgress<DownloadProgress> listener)
        {
            var reported = default(DownloadProgress);
            while (true)
            {
                bool isDone = IsDone;
                DownloadProgress now = Progress;
                if (now.Done != reported.Done || now.Total != reported.Total) listener?.Report(now);
                if (isDone) return;
                reported = now;
                await Task.Delay(PollMilliseconds).ConfigureAwait(false);
            }
        }

        bool Poll()
        {
            lock (gate)
            {
                if (hasEnded) return true;
                Code code = Native.hotwick_job_wait(handle, 0);
                if (code == Code.Ok) TakeResult(handle);
                else if (code != Code.Pending) error = Native.Failure(code);
                Native.Check(Native.hotwick_job_progress(handle, out Native.Progress now));
                progress = new DownloadProgress((long)now.done, (long)now.total);
                hasEnded = code != Code.Pending;
                if (hasEnded) handle.Dispose();
                GC.KeepAlive(updater);
                return hasEnded;
            }
        }
    }

    /// <summary>The job that <see cref="Updater.Check"/> starts.</summary>
    public sealed class CheckJob : Job
    {
        Offer offer;

        internal CheckJob(Updater updater, IntPtr job) : base(updater, job) { }

        /// <summary>What it found. This is null while it runs and after it fails.</summary>
        public Offer Offer => IsDone ? offer : null;

        internal override void TakeResult(Native.OwnedJob succeeded)
        {
            Native.Check(Native.hotwick_job_offer(succeeded, out IntPtr found));
            offer = new Offer(found);
        }
    }

    /// <summary>How far a download has come, in bytes. The total is 0 until it is known, and may grow.</summary>
    public struct DownloadProgress
    {
        public long Done { get; }

        public long Total { get; }

        /// <summary>From 0 to 1.</summary>
        public float Fraction => Total == 0 ? 0 : (float)Done / Total;

        public DownloadProgress(long done, long total)
        {
            Done = done;
            Total = total;
        }
    }
}
