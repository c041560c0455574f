using System;

namespace Hotwick
{
    /// <summary>A release's start-up. If the app dies during three, with no success between, it has failed.</summary>
    public sealed class Boot : IDisposable
    {
        readonly Native.OwnedBoot handle;

        internal Boot(IntPtr boot)
        {
            handle = new Native.OwnedBoot(boot);
        }

        /// <summary>Makes the release the last good one.</summary>
        public void Succeeded()
        {
            using (handle) Native.Check(Native.hotwick_boot_succeeded(handle));
        }

        /// <summary>
        /// Leaves the release for good, and gives the one to boot instead. It gives null, and the release
        /// stays, if there is no other, if it has booted well before, or if a file was found damaged.
        /// </summary>
        public Release Failed()
        {
            using (handle)
            {
                Native.Check(Native.hotwick_boot_failed(handle, out IntPtr release));
                return Release.Own(release);
            }
        }

        /// <summary>Before either outcome, this means that the player quit early, which counts for nothing.</summary>
        public void Dispose()
        {
            handle.Dispose();
        }
    }
}
