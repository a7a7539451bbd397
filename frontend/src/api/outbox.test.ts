import { expect, test, vi } from 'vitest';

import { ApiError, type Case } from './client';
import { createOutbox } from './outbox';

const request = (id: string) => ({ request_id: id, action: 'skip' as const, snapshot: '' });

test('a failure holds later decisions back, and a retry sends all in order', async () => {
  const save = vi.fn().mockRejectedValueOnce(new ApiError('down', false)).mockResolvedValue({} as Case);
  const outbox = createOutbox(save);
  const saved = [outbox.send(1, request('a')), outbox.send(2, request('b'))];
  await vi.waitFor(() => expect(outbox.failure.value).toBe('down'));
  expect(outbox.unsaved.value).toBe(2);
  await outbox.retry();
  await Promise.all(saved);
  expect(save.mock.calls.map(([, sent]) => sent.request_id)).toEqual(['a', 'a', 'b']);
  expect([outbox.failure.value, outbox.unsaved.value]).toEqual(['', 0]);
});

test('a refusal is reported, and does not block the rest', async () => {
  const outbox = createOutbox(vi.fn().mockRejectedValueOnce(new ApiError('stale', true)).mockResolvedValue({ id: 2 }));
  expect(await Promise.all([outbox.send(1, request('a')), outbox.send(2, request('b'))])).toEqual([null, { id: 2 }]);
  expect(outbox.refusals.value).toEqual([{ caseId: 1, message: 'stale' }]);
});
