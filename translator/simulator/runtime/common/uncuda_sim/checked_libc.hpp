// Under --sanitize, routes the C library's block operations through the checks.
#pragma once
extern "C" {
void *memcpy(void *, const void *, __SIZE_TYPE__) noexcept __asm__("uncuda_checked_memmove");
void *memmove(void *, const void *, __SIZE_TYPE__) noexcept __asm__("uncuda_checked_memmove");
int memcmp(const void *, const void *, __SIZE_TYPE__) noexcept __asm__("uncuda_checked_memcmp");
void *memset(void *, int, __SIZE_TYPE__) noexcept __asm__("uncuda_checked_memset");
}
