using System;
using System.Collections.Generic;

namespace Hotwick
{
    /// <summary>The first three are required. Leave any other unset for its default.</summary>
    public sealed class UpdaterOptions
    {
        /// <summary>The store: an http or https address, or a folder.</summary>
        public string Url { get; set; }

        /// <summary>The install, which is created if need be and must hold nothing else.</summary>
        public string InstallFolder { get; set; }

        /// <summary>The text of the .pub file from <c>hotwick keygen</c>.</summary>
        public string PublicKey { get; set; }

        /// <summary>The default is "stable".</summary>
        public string Channel { get; set; }

        /// <summary>The name that releases must have. By default, the first that the install gets.</summary>
        public string Game { get; set; }

        /// <summary>The variant to take. By default windows, macos, linux, android or ios.</summary>
        public string Platform { get; set; }

        /// <summary>Such as "1.4" or "1.4.2", to compare with <c>publish --min-engine</c>.</summary>
        public string AppVersion { get; set; }

        /// <summary>A read-only release to start from, which ships with the app.</summary>
        public string BuiltInFolder { get; set; }

        /// <summary>Certificate authorities in PEM form, trusted in place of Mozilla's list.</summary>
        public string Authorities { get; set; }

        /// <summary>Copies of the store, which are tried in order after it.</summary>
        public List<string> Mirrors { get; } = new List<string>();

        /// <summary>Tags to download with the base.</summary>
        public List<string> Tags { get; } = new List<string>();

        /// <summary>Downloads every tag with the base.</summary>
        public bool AllTags { get; set; }

        /// <summary>How long a server may stay silent before it is asked again. By default, 10 seconds.</summary>
        public TimeSpan? Timeout { get; set; }

        internal Native.Options Pin(Native.Pins pins)
        {
            if (Timeout <= TimeSpan.Zero) throw new ArgumentOutOfRangeException(nameof(Timeout), "It must be positive");
            double milliseconds = Math.Ceiling(Timeout.GetValueOrDefault().TotalMilliseconds);
            return new Native.Options
            {
                url = pins.Text(Url),
                install_folder = pins.Text(InstallFolder),
                public_key = pins.Text(PublicKey),
                channel = pins.Text(Channel),
                game = pins.Text(Game),
                platform = pins.Text(Platform),
                app_version = pins.Text(AppVersion),
                built_in_folder = pins.Text(BuiltInFolder),
                authorities = pins.Text(Authorities),
                mirrors = pins.List(Mirrors),
                tags = pins.List(Tags),
                all_tags = (byte)(AllTags ? 1 : 0),
                timeout_ms = (uint)Math.Min(milliseconds, uint.MaxValue),
            };
        }
    }
}
