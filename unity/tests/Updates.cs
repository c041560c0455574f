// Drives the package on Mono and on .NET. xtask/tests/unity/stores.rs says what the variables hold.

using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Hotwick;

static class Updates
{
    const int BigSize = 1000000, SkySize = 100000;
    const string Icons = "ui/ü 语 😀";
    // Soon is well within the default timeout.
    static readonly TimeSpan Soon = TimeSpan.FromSeconds(7), ShortTimeout = TimeSpan.FromSeconds(2);

    static void Main()
    {
        RunAll().GetAwaiter().GetResult();
        ACoroutineCanYieldToJobsAndCancelThem();
        BadArgumentsAndDisposedObjectsThrow();
        // Left running, because that must not keep the process from ending.
        StartAndStall(Open("STALLING", "abandoned"));
        Console.WriteLine("passed");
    }

    static async Task RunAll()
    {
        await ADownloadReportsProgressAndWaitsForActivation();
        await ATokenCancelsAndTheNextTryFinishes();
        await DisposalDuringADownloadCancelsIt();
        await AListenerThatThrowsStopsTheDownload();
        await EachOptionReachesTheLibrary();
        await ATagIsFetchedOnDemand();
        await BootsAreMarked();
        await TheCollectorTakesNeitherADownloadNorARelease();
    }

    static async Task ADownloadReportsProgressAndWaitsForActivation()
    {
        using (Updater updater = Open("FIRST", "ïnstall 语"))
        using (Offer offer = await updater.CheckAsync())
        {
            Expect(offer.Status == Status.Available && offer.Number == 1 && offer.Size > BigSize);
            var reports = new List<DownloadProgress>();
            await updater.DownloadAsync(offer, new Listener(reports.Add));
            Expect(reports.Last().Done == offer.Size && reports.Last().Fraction == 1);
            Expect(updater.Installed() == null && (await updater.CheckAsync()).Status == Status.Downloaded);
            using (Release release = updater.Activate())
            {
                Expect(release.Number == 1 && Read(release, Icons) == "icons");
                Expect(release.PathOf("level") == Path.Combine(release.Folder, "level"));
                Expect(release.Files().SequenceEqual(new[] { "big", "hd/sky", "level", "shader", Icons }));
                Expect(Throws<HotwickException>(() => release.PathOf("lëvel")).Message.Contains("has no lëvel"));
            }
        }
    }

    static async Task ATokenCancelsAndTheNextTryFinishes()
    {
        using (Updater updater = Open("STALLING", "cancelled", it => it.Timeout = ShortTimeout))
        using (var source = new CancellationTokenSource())
        {
            var listener = new Listener(now => { if (now.Done > BigSize / 4) source.Cancel(); });
            Task download = updater.DownloadAsync(await updater.CheckAsync(), listener, source.Token);
            Expect(Ends<OperationCanceledException>(download).CancellationToken == source.Token);
            Expect(download.IsCanceled && updater.CheckAsync(source.Token).IsCanceled);
            Expect(Throws<HotwickException>(() => updater.Activate()).Code == Code.NotInstalled);
        }
        Expect(Read(await Update(Open("FIRST", "cancelled")), "level") == "one");
    }

    static async Task DisposalDuringADownloadCancelsIt()
    {
        Updater updater = Open("STALLING", "disposed");
        Offer offer = await updater.CheckAsync();
        Ends<OperationCanceledException>(updater.DownloadAsync(offer, new Listener(now =>
        {
            if (now.Done > BigSize / 4) Parallel.Invoke(updater.Dispose, updater.Dispose, offer.Dispose);
        })));
        Throws<ObjectDisposedException>(() => updater.Check());
    }

    static async Task AListenerThatThrowsStopsTheDownload()
    {
        using (Updater stalled = Open("STALLING", "thrown", it => it.Timeout = ShortTimeout))
        {
            var listener = new Listener(now => { throw new TimeoutException(); });
            Ends<TimeoutException>(stalled.DownloadAsync(await stalled.CheckAsync(), listener));
            // This would wait for the first download, if that went on.
            Expect(Update(Open("FIRST", "thrown")).Wait(Soon));
        }
    }

    static async Task EachOptionReachesTheLibrary()
    {
        Expect(Read(await Update(Open("SECOND", "beta", it => it.Channel = "beta")), "level") == "beta");
        Expect(Read(await Update(Open("FIRST", "phone", it => it.Platform = "android")), "shader") == "gles");
        Expect(Read(await Update(Open("FIRST", "phone")), "shader") == "desktop");
        Expect((await Update(Open("EMPTY", "mirrored", it => it.Mirrors.Add(Variable("SECOND"))))).Number == 2);
        Expect((await Update(Open("FIRST", "one tag", it => it.Tags.Add("hd")))).Tag("hd").IsInstalled);
        Expect((await Update(Open("FIRST", "all tags", it => it.AllTags = true))).Tag("hd").IsInstalled);
        Expect((await Update(Open("SECURE", "secure", it => it.Authorities = Variable("AUTHORITY")))).Number == 1);
        Expect(Ends<HotwickException>(Open("FIRST", "other", it => it.Game = "other").CheckAsync()).Code == Code.Untrusted);

        Offer offer = await Open("THIRD", "app", it => it.AppVersion = "1.9").CheckAsync();
        Expect(offer.Status == Status.NeedsNewerApp && offer.Number == 3 && offer.NeededAppVersion == "2.0.0");
        Expect((await Update(Open("THIRD", "app", it => it.AppVersion = "2.0"))).Number == 3);

        // The mirror is reached this soon only if the silence is cut short.
        Expect(Update(Open("STALLING", "impatient", it =>
        {
            it.Timeout = TimeSpan.FromMilliseconds(300);
            it.Mirrors.Add(Variable("FIRST"));
        })).Wait(Soon));
    }

    static async Task ATagIsFetchedOnDemand()
    {
        using (Updater updater = Open("FIRST", "tags", it => it.BuiltInFolder = Variable("BUILT_IN")))
        using (Release release = updater.Installed())
        {
            Tag tag = release.Tags().Single();
            Expect(tag.Name == "hd" && !tag.IsInstalled && tag.Size == SkySize && tag.DownloadSize >= SkySize);
            Expect(release.MissingTag("hd/sky") == "hd" && release.MissingTag("level") == null);
            Expect(Throws<HotwickException>(() => release.PathOf("hd/sky")).Code == Code.TagNotFetched);
            await updater.FetchTagAsync(release, "hd");
            Expect(release.Tag("hd").IsInstalled && new FileInfo(Path.Combine(release.Folder, "hd/sky")).Length == SkySize);
            File.Delete(release.PathOf("hd/sky"));
            await updater.RepairAsync();
            Expect(File.Exists(release.PathOf("hd/sky")));
        }
    }

    static async Task BootsAreMarked()
    {
        Updater updater = Open("FIRST", "boots");
        using (Release first = await Update(updater)) updater.BeginBoot(first).Succeeded();
        updater = Open("SECOND", "boots");
        Release second = await Update(updater);
        updater.BeginBoot(second).Dispose();
        Boot boot = updater.BeginBoot(second);
        Release instead = boot.Failed();
        Throws<ObjectDisposedException>(boot.Succeeded);
        Expect(Read(instead, "level") == "one" && (await updater.CheckAsync()).Status == Status.FailedToBoot);
        Expect(updater.BeginBoot(instead).Failed() == null);
    }

    static async Task TheCollectorTakesNeitherADownloadNorARelease()
    {
        Job job = StartAndStall(Open("STALLING", "collected"));
        string path = (await Update(Open("FIRST", "held"))).PathOf("level");
        foreach (string store in new[] { "SECOND", "THIRD" })
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Updater updater = Open(store, "held", it => it.AppVersion = "2.0");
            using (Release release = await Update(updater)) updater.BeginBoot(release).Succeeded();
        }
        Expect(File.ReadAllText(path) == "one" && !job.IsDone);
        job.Cancel();
    }

    static void ACoroutineCanYieldToJobsAndCancelThem()
    {
        using (Updater updater = Open("STALLING", "coroutine"))
        {
            Job job = StartAndStall(updater);
            Expect(job.Error == null && job.Progress.Fraction < 1);
            job.Cancel();
            Expect(job.Error.Code == Code.Cancelled && job.Progress.Done > 0);
            job.Cancel();
        }
        CheckJob check = Open("EMPTY", "coroutine").Check();
        Yield(check);
        Expect(check.Offer == null && check.Error.Code == Code.NoRelease);
    }

    static void BadArgumentsAndDisposedObjectsThrow()
    {
        Expect(Throws<HotwickException>(() => new Updater(new UpdaterOptions())).Message == "`url` must not be null");
        Expect(Throws<HotwickException>(() => Open("FIRST", "x", it => it.Mirrors.Add(null))).Code == Code.InvalidArgument);
        Throws<ArgumentException>(() => Open("FIRST", "cut\0short"));
        Throws<ArgumentException>(() => Open("FIRST", "half a pair " + (char)0xd83d));
        Throws<ArgumentException>(() => Open("FIRST", "x", it => it.Timeout = TimeSpan.Zero));
        Updater updater = Open("FIRST", "phone");
        Throws<ArgumentNullException>(() => updater.Download(null));
        Release release = updater.Installed();
        release.Dispose();
        Throws<ObjectDisposedException>(() => release.PathOf("level"));
        Throws<ObjectDisposedException>(() => updater.FetchTag(release, "hd"));
    }

    static Updater Open(string store, string install, Action<UpdaterOptions> change = null)
    {
        var options = new UpdaterOptions { Url = Variable(store), InstallFolder = install, PublicKey = Variable("KEY") };
        change?.Invoke(options);
        return new Updater(options);
    }

    static async Task<Release> Update(Updater updater)
    {
        await updater.DownloadAsync(await updater.CheckAsync());
        return updater.Activate();
    }

    static Job StartAndStall(Updater updater)
    {
        CheckJob check = updater.Check();
        Yield(check);
        Job job = updater.Download(check.Offer);
        while (job.Progress.Done < BigSize / 4)
        {
            Expect(!job.IsDone);
            Thread.Sleep(1);
        }
        return job;
    }

    static void Yield(IEnumerator job)
    {
        while (job.MoveNext()) Thread.Sleep(1);
    }

    static string Variable(string name) => Environment.GetEnvironmentVariable(name);

    static string Read(Release release, string name) => File.ReadAllText(release.PathOf(name));

    static void Expect(bool fact, [CallerLineNumber] int line = 0)
    {
        if (!fact) throw new Exception("Updates.cs:" + line + " does not hold");
    }

    static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
    {
        try { action(); }
        catch (T expected) { return expected; }
        throw new Exception("Updates.cs:" + line + " does not throw");
    }

    static T Ends<T>(Task task, [CallerLineNumber] int line = 0) where T : Exception
    {
        Expect(Task.WaitAny(new[] { task }, Soon) == 0, line);
        return Throws<T>(() => task.GetAwaiter().GetResult(), line);
    }

    sealed class Listener : IProgress<DownloadProgress>
    {
        readonly Action<DownloadProgress> report;

        public Listener(Action<DownloadProgress> report)
        {
            this.report = report;
        }

        public void Report(DownloadProgress now) => report(now);
    }
}
