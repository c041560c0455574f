// Runs the examples in docs/unity.md, and prints what they load.

using System;
using System.Collections;
using System.IO;
using System.Threading;
using Hotwick;
using UnityEngine;
using UnityEngine.AddressableAssets;
using UnityEngine.ResourceManagement.ResourceLocations;

static class Manual
{
    static void Main()
    {
        Console.WriteLine(Start("EMPTY").Release == null);
        Console.WriteLine(Bundles.Load(Start("FIRST").Release, "level").name);
        Console.WriteLine(Bundles.Load(Start("EMPTY").Release, "level").name);

        Content content = Start("SECOND");
        Catalog.PointAt(content.Release);
        Console.WriteLine(File.ReadAllText(Transform("hotwick://release/level")));
        Console.WriteLine(Transform("Assets/Hero.prefab"));

        Packs.Fetch(content.Updater, content.Release, "hd/sky", null, CancellationToken.None).Wait();
        Console.WriteLine(new FileInfo(Transform("hotwick://release/hd/sky")).Length);

        Release booted = Startup.Run(content.Updater, content.Release, it => Bundles.Load(it, "level").name == "one");
        Console.WriteLine(booted.Number);

        string key = content.publicKey.text;
        for (int builds = 0; builds < 2; builds++) BuiltIn.Write(content.url, key, "android", Application.version);
        var offline = new Updater(new UpdaterOptions
        {
            Url = "nowhere", PublicKey = key, Platform = "android", InstallFolder = "offline", BuiltInFolder = BuiltIn.Folder,
        });
        Console.WriteLine(Bundles.Load(offline.Installed(), "shader").name);
    }

    static Content Start(string store)
    {
        var key = new TextAsset(Environment.GetEnvironmentVariable("KEY") + "\r\n");
        var content = new Content { url = Environment.GetEnvironmentVariable(store), publicKey = key };
        RunCoroutine(content.Start());
        return content;
    }

    static void RunCoroutine(IEnumerator coroutine)
    {
        while (coroutine.MoveNext())
        {
            if (coroutine.Current is IEnumerator inner) RunCoroutine(inner);
            else Thread.Sleep(1);
        }
    }

    static string Transform(string id) => Addressables.InternalIdTransformFunc(new Location { InternalId = id });

    sealed class Location : IResourceLocation
    {
        public string InternalId { get; set; }
    }
}
