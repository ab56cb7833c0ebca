# Needs only an installed clarray: PKG_CONFIG_PATH=PREFIX/lib/pkgconfig make
#
#   sox song.flac -t f32 -c 2 -r 48000 - | ./livefilter echo.lua | play -t f32 -c 2 -r 48000 -

CFLAGS ?= -O2 -Wall -Wextra

livefilter: main.c filter.c filter.h
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ main.c filter.c $$(pkg-config --cflags --libs clarray) \
	  -Wl,-rpath,$$(pkg-config --variable=prefix clarray)/lib
