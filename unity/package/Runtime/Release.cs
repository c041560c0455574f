using System;
using System.Collections.Generic;

namespace Hotwick
{
    /// <summary>
    /// An installed release. Its files stay on disk until it is disposed of or the app ends, whatever
    /// is activated meanwhile. Do not write to them.
    /// </summary>
    public sealed class Release : IDisposable
    {
        // Unity goes on reading a bundle's file, so the collector must not be what lets it go.
        static readonly HashSet<Release> Open = new HashSet<Release>();

        internal readonly Native.OwnedRelease Handle;

        Release(IntPtr release)
        {
            Handle = new Native.OwnedRelease(release);
            Native.Check(Native.hotwick_release_number(Handle, out ulong number));
            Number = (long)number;
            lock (Open) Open.Add(this);
        }

        /// <summary>Each channel counts its releases from 1.</summary>
        public long Number { get; }

        /// <summary>The folder that holds its files by name. Fetching a tag moves that of a built-in release.</summary>
        public string Folder
        {
            get
            {
                Native.Check(Native.hotwick_release_folder(Handle, out IntPtr folder));
                return Native.Take(folder);
            }
        }

        /// <summary>
        /// Where a file is, given its name in the published folder, such as "ui/icons". Its size and
        /// time are checked, but not its hash.
        /// </summary>
        public string PathOf(string name)
        {
            Native.Check(Native.hotwick_release_path(Handle, Native.Encode(name), out IntPtr path));
            return Native.Take(path);
        }

        /// <summary>The tag to fetch before the named file can be read, or null if there is none to fetch.</summary>
        public string MissingTag(string name)
        {
            Native.Check(Native.hotwick_release_missing_tag(Handle, Native.Encode(name), out IntPtr tag));
            return Native.Take(tag);
        }

        /// <summary>The names of its files, fetched or not, in order.</summary>
        public string[] Files()
        {
            Native.Check(Native.hotwick_release_files(Handle, out IntPtr names));
            return Native.TakeLines(names);
        }

        /// <summary>Its tags as they are now, in order of name.</summary>
        public Tag[] Tags()
        {
            Native.Check(Native.hotwick_release_tags(Handle, out IntPtr names));
            return Array.ConvertAll(Native.TakeLines(names), Tag);
        }

        /// <summary>One tag as it is now.</summary>
        public Tag Tag(string name)
        {
            Native.Check(Native.hotwick_release_tag_info(Handle, Native.Encode(name), out Native.TagInfo info));
            return new Tag(name, info);
        }

        /// <summary>Lets a later update reuse or remove its files, so unload its bundles first.</summary>
        public void Dispose()
        {
            lock (Open) Open.Remove(this);
            Handle.Dispose();
        }

        internal static Release Own(IntPtr release)
        {
            return release == IntPtr.Zero ? null : new Release(release);
        }
    }

    /// <summary>A group of a release's files that is downloaded only when asked for.</summary>
    public sealed class Tag
    {
        public string Name { get; }

        /// <summary>The bytes of its files.</summary>
        public long Size { get; }

        /// <summary>The most bytes that fetching it takes, which is 0 once it is installed.</summary>
        public long DownloadSize { get; }

        public bool IsInstalled { get; }

        internal Tag(string name, Native.TagInfo info)
        {
            Name = name;
            Size = (long)info.size;
            DownloadSize = (long)info.download_size;
            IsInstalled = info.installed != 0;
        }
    }
}
