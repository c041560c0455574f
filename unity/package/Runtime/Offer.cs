using System;

namespace Hotwick
{
    /// <summary>What a check found. Disposing of it frees its list of files sooner than the collector would.</summary>
    public sealed class Offer : IDisposable
    {
        public Status Status { get; }

        /// <summary>The release that the status is about.</summary>
        public long Number { get; }

        /// <summary>The bytes that a download is expected to fetch.</summary>
        public long Size { get; }

        /// <summary>Null unless the status is <see cref="Status.NeedsNewerApp"/>.</summary>
        public string NeededAppVersion { get; }

        internal readonly Native.OwnedOffer Handle;

        internal Offer(IntPtr offer)
        {
            Handle = new Native.OwnedOffer(offer);
            Native.Check(Native.hotwick_offer_info(Handle, out Native.OfferInfo info));
            Status = info.status;
            Number = (long)info.number;
            Size = (long)info.size;
            NeededAppVersion = Native.Read(info.needed_app_version);
            GC.KeepAlive(Handle);
        }

        public void Dispose()
        {
            Handle.Dispose();
        }
    }
}
