//! The graphics device, and the window or image that it draws to.

use std::fmt::Debug;
use std::sync::Arc;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// Of the target. It is always sRGB, so that blending is linear.
    pub(crate) format: wgpu::TextureFormat,
}

pub struct Target(TargetKind);

enum TargetKind {
    Window(wgpu::Surface<'static>, wgpu::SurfaceConfiguration),
    Image(wgpu::Texture),
}

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error(
        "no graphics driver works ({0}); install one for Vulkan, such as Debian's mesa-vulkan-drivers"
    )]
    NoAdapter(#[from] wgpu::RequestAdapterError),
    #[error("the graphics device failed: {0}")]
    Device(String),
}

impl Gpu {
    pub fn without_window() -> Result<Gpu, RenderError> {
        let instance = instance(wgpu::InstanceDescriptor::new_without_display_handle());
        Ok(Gpu::open(&instance, None)?.0)
    }

    pub fn with_window<W>(window: Arc<W>) -> Result<(Gpu, Target), RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        let instance = instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(
            window.clone(),
        )));
        let surface = instance.create_surface(window).map_err(failed)?;
        let (mut gpu, adapter) = Gpu::open(&instance, Some(&surface))?;
        let formats = surface.get_capabilities(&adapter).formats;
        let format = formats.into_iter().find(|it| it.has_srgb_suffix());
        let (Some(format), Some(mut config)) = (format, surface.get_default_config(&adapter, 0, 0))
        else {
            return Err(failed("it cannot show sRGB pictures in a window"));
        };
        (gpu.format, config.format, config.present_mode) =
            (format, format, wgpu::PresentMode::AutoVsync);
        Ok((gpu, Target(TargetKind::Window(surface, config))))
    }

    pub fn image(&self, size: [u32; 2]) -> Target {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        Target(TargetKind::Image(self.texture(
            self.fitted(size),
            self.format,
            usage,
        )))
    }

    /// Waits until everything submitted has been drawn.
    pub fn finish(&self) -> Result<(), RenderError> {
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map(drop)
            .map_err(failed)
    }

    pub(crate) fn texture(
        &self,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    pub(crate) fn fitted(&self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side.clamp(1, self.device.limits().max_texture_dimension_2d))
    }

    fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<(Gpu, wgpu::Adapter), RenderError> {
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let required_limits =
            wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(failed)?;
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        Ok((
            Gpu {
                device,
                queue,
                format,
            },
            adapter,
        ))
    }
}

impl Target {
    /// Follows a window's size. An image keeps the size that it was made with.
    pub fn resize(&mut self, gpu: &Gpu, size: [u32; 2]) {
        let size = gpu.fitted(size);
        if let TargetKind::Window(surface, config) = &mut self.0
            && [config.width, config.height] != size
        {
            [config.width, config.height] = size;
            surface.configure(&gpu.device, config);
        }
    }

    /// An image's width, height and RGBA pixels.
    pub fn read(&self, gpu: &Gpu) -> Result<([u32; 2], Vec<u8>), RenderError> {
        let TargetKind::Image(texture) = &self.0 else {
            return Err(failed("a window cannot be read back"));
        };
        let (row, height) = (texture.width() * 4, texture.height());
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride),
            ..Default::default()
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.finish()?;
        let bytes = buffer.get_mapped_range(..).map_err(failed)?;
        let mut pixels: Vec<u8> = bytes
            .chunks(stride as usize)
            .flat_map(|it| &it[..row as usize])
            .copied()
            .collect();
        if texture.format() == wgpu::TextureFormat::Bgra8UnormSrgb {
            pixels.chunks_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(([texture.width(), height], pixels))
    }

    /// Calls `draw` with this frame's view and shows the result, unless the window cannot take one now.
    pub(crate) fn present(&self, gpu: &Gpu, draw: impl FnOnce(&wgpu::TextureView)) {
        use wgpu::CurrentSurfaceTexture::{Lost, Outdated, Suboptimal, Success};
        match &self.0 {
            TargetKind::Image(texture) => draw(&texture.create_view(&Default::default())),
            TargetKind::Window(surface, config) => match surface.get_current_texture() {
                Success(frame) | Suboptimal(frame) => {
                    draw(&frame.texture.create_view(&Default::default()));
                    gpu.queue.present(frame);
                }
                Outdated | Lost => surface.configure(&gpu.device, config),
                _ => {}
            },
        }
    }
}

pub(crate) fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    }
}

fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    descriptor.flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(descriptor.with_env())
}

fn failed(cause: impl ToString) -> RenderError {
    RenderError::Device(cause.to_string())
}
